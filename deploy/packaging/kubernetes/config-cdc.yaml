apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata:
  name: tally-config-cdc
spec:
  image: tally
  flinkVersion: v2_2
  serviceAccount: flink
  job:
    jarURI: local:///opt/tally/lib/jobs/tally-config-cdc.jar
    args: [--config, /etc/tally/tally.yaml]
    parallelism: 1
    # It keeps no state: each start reads the whole table.
    upgradeMode: stateless
    state: running
  jobManager:
    resource: {cpu: 0.5, memory: 1024m}
  taskManager:
    resource: {cpu: 0.5, memory: 1280m}
  flinkConfiguration:
    taskmanager.memory.managed.size: "0"
    high-availability.type: kubernetes
    high-availability.storageDir: s3://example-bucket/tally/config-cdc/ha
    metrics.reporter.prom.factory.class: org.apache.flink.metrics.prometheus.PrometheusReporterFactory
    web.cancel.enable: "false"
  podTemplate:
    metadata:
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "9249"}
    spec:
      containers:
        - name: flink-main-container
          env:
            - {name: ENABLE_BUILT_IN_PLUGINS, value: flink-s3-fs-presto-2.2.1.jar}
          envFrom:
            - secretRef: {name: tally-kafka, optional: true}
            - secretRef: {name: tally-mysql}
          ports:
            - {name: metrics, containerPort: 9249}
          volumeMounts:
            - {name: settings, mountPath: /etc/tally}
      volumes:
        - {name: settings, configMap: {name: tally-settings}}
