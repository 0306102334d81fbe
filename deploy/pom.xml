<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tally</groupId>
    <artifactId>tally-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../pom.xml</relativePath>
  </parent>

  <artifactId>tally-deploy</artifactId>
  <packaging>pom</packaging>
  <description>The tally command and the local stack</description>

  <modules>
    <module>local/servers/kafka</module>
    <module>local/servers/store</module>
    <module>local/servers/mysql</module>
    <module>local/servers/flink</module>
    <module>local/stack</module>
    <module>cli</module>
    <module>packaging/home</module>
    <module>packaging/package</module>
  </modules>

  <properties>
    <logback.version>1.6.8</logback.version>
  </properties>

  <profiles>
    <!--
      A module with a manifest file is a program: lib/<name>/ in the home folder gets its jar, whose
      manifest lists the dependencies copied beside it. So the folder can be moved, and stale jars are inert.
    -->
    <profile>
      <id>program</id>
      <activation>
        <file>
          <exists>${basedir}/src/main/manifest/MANIFEST.MF</exists>
        </file>
      </activation>
      <build>
        <finalName>${project.artifactId}</finalName>
        <plugins>
          <plugin>
            <artifactId>maven-jar-plugin</artifactId>
            <configuration>
              <outputDirectory>${tally.home}/lib/${program.name}</outputDirectory>
              <archive>
                <manifestFile>src/main/manifest/MANIFEST.MF</manifestFile>
                <manifest>
                  <addClasspath>true</addClasspath>
                  <addDefaultImplementationEntries>true</addDefaultImplementationEntries>
                </manifest>
              </archive>
            </configuration>
          </plugin>
          <plugin>
            <artifactId>maven-dependency-plugin</artifactId>
            <executions>
              <execution>
                <id>copy-libraries</id>
                <phase>package</phase>
                <goals>
                  <goal>copy-dependencies</goal>
                </goals>
                <configuration>
                  <includeScope>runtime</includeScope>
                  <outputDirectory>${tally.home}/lib/${program.name}</outputDirectory>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
