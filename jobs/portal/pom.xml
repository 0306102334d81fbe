<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tally</groupId>
    <artifactId>tally-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>tally-portal</artifactId>
  <description>Counter management over HTTP, and the web pages</description>

  <dependencies>
    <dependency>
      <groupId>dev.tally</groupId>
      <artifactId>tally-http</artifactId>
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
    <!-- package.json names the same version, for its types. -->
    <dependency>
      <groupId>org.webjars.npm</groupId>
      <artifactId>uplot</artifactId>
      <version>1.6.30</version>
      <scope>runtime</scope>
    </dependency>
  </dependencies>
</project>
