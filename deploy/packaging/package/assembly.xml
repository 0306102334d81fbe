<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
          xsi:schemaLocation="http://maven.apache.org/ASSEMBLY/2.2.0 https://maven.apache.org/xsd/assembly-2.2.0.xsd">
  <id>package</id>
  <formats>
    <format>tar</format>
  </formats>

  <!-- Every mode is stated, so that the builder's umask has no say. -->
  <files>
    <file>
      <source>../home/src/main/bin/tally</source>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </file>
    <file>
      <source>../home/src/main/bin/jvm.sh</source>
      <outputDirectory>lib</outputDirectory>
      <fileMode>0644</fileMode>
    </file>
    <file>
      <source>${tally.home}/lib/mysql/bin/mariadbd</source>
      <outputDirectory>lib/mysql/bin</outputDirectory>
      <fileMode>0755</fileMode>
    </file>
    <file>
      <source>${project.build.directory}/completion.sh</source>
      <outputDirectory>share</outputDirectory>
      <fileMode>0644</fileMode>
    </file>
  </files>
  <fileSets>
    <fileSet>
      <directory>${tally.home}/lib</directory>
      <outputDirectory>lib</outputDirectory>
      <excludes>
        <exclude>mysql/bin/mariadbd</exclude>
      </excludes>
      <fileMode>0644</fileMode>
      <directoryMode>0755</directoryMode>
    </fileSet>
    <!-- The manual and the files that operators copy, at the same paths as in a checkout. -->
    <fileSet>
      <directory>${project.basedir}/../../..</directory>
      <outputDirectory/>
      <includes>
        <include>README.md</include>
        <include>docs/**</include>
        <include>deploy/packaging/kubernetes/**</include>
        <include>deploy/packaging/monitoring/**</include>
        <include>schemas/src/main/resources/**</include>
      </includes>
      <fileMode>0644</fileMode>
      <directoryMode>0755</directoryMode>
    </fileSet>
  </fileSets>
</assembly>
