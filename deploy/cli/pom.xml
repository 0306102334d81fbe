<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tally</groupId>
    <artifactId>tally-deploy</artifactId>
    <version>0.1.0</version>
    <relativePath>../pom.xml</relativePath>
  </parent>

  <artifactId>tally-cli</artifactId>
  <description>The tally command</description>

  <properties>
    <program.name>cli</program.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.tally</groupId>
      <artifactId>tally-stack</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.tally</groupId>
      <artifactId>tally-kafka</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tally</groupId>
      <artifactId>tally-scylla</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tally</groupId>
      <artifactId>tally-mysql</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tally</groupId>
      <artifactId>tally-files</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tally</groupId>
      <artifactId>tally-commit</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tally</groupId>
      <artifactId>tally-service</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
      <version>${slf4j.version}</version>
    </dependency>
    <dependency>
      <groupId>ch.qos.logback</groupId>
      <artifactId>logback-classic</artifactId>
      <version>${logback.version}</version>
      <scope>runtime</scope>
    </dependency>
  </dependencies>
</project>
