<configuration>
  <statusListener class="ch.qos.logback.core.status.NopStatusListener"/>
  <appender name="file" class="ch.qos.logback.core.rolling.RollingFileAppender">
    <file>${tally.log.file}</file>
    <rollingPolicy class="ch.qos.logback.core.rolling.FixedWindowRollingPolicy">
      <fileNamePattern>${tally.log.file}.%i</fileNamePattern>
      <maxIndex>2</maxIndex>
    </rollingPolicy>
    <triggeringPolicy class="ch.qos.logback.core.rolling.SizeBasedTriggeringPolicy">
      <maxFileSize>10MB</maxFileSize>
    </triggeringPolicy>
    <encoder>
      <charset>UTF-8</charset>
      <pattern>%d{yyyy-MM-dd'T'HH:mm:ss.SSSX,UTC} %-5level %logger{0}: %msg%n</pattern>
    </encoder>
  </appender>

  <!-- These report every checkpoint, and there are two a second. -->
  <logger name="org.apache.flink.runtime.checkpoint.CheckpointCoordinator" level="WARN"/>
  <logger name="org.apache.flink.runtime.source.coordinator.SourceCoordinator" level="WARN"/>
  <!-- These print hundreds of settings at each start. -->
  <logger name="org.apache.kafka.clients" level="WARN"/>
  <logger name="org.apache.kafka.common.config" level="WARN"/>
  <logger name="org.apache.cassandra.config.Config" level="WARN"/>
  <logger name="state.change.logger" level="WARN"/>
  <!-- These greet each consumer and see it off, and every search for rejects or alerts has its own. -->
  <logger name="org.apache.kafka.common.metrics" level="WARN"/>
  <logger name="org.apache.kafka.common.utils" level="WARN"/>
  <!-- It calls each poll that Tally ends early an error. A real one is thrown as well. -->
  <logger name="org.apache.kafka.clients.consumer.internals.CompletedFetch" level="OFF"/>

  <root level="INFO">
    <appender-ref ref="file"/>
  </root>
</configuration>
