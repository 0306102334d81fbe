apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata:
  name: tally-rollup
spec:
  image: tally
  flinkVersion: v2_2
  serviceAccount: flink
  job:
    jarURI: local:///opt/tally/lib/jobs/tally-rollup.jar
    args: [--config, /etc/tally/tally.yaml]
    parallelism: 4
    upgradeMode: last-state
    state: running
  jobManager:
    replicas: 2
    resource: {cpu: 1, memory: 2048m}
  taskManager:
    resource: {cpu: 2, memory: 4096m}
  flinkConfiguration:
    taskmanager.numberOfTaskSlots: "2"
    high-availability.type: kubernetes
    high-availability.storageDir: s3://example-bucket/tally/rollup/ha
    execution.checkpointing.dir: s3://example-bucket/tally/rollup/checkpoints
    execution.checkpointing.savepoint-dir: s3://example-bucket/tally/rollup/savepoints
    execution.checkpointing.externalized-checkpoint-retention: RETAIN_ON_CANCELLATION
    # One failed upload delays a commit. It need not restart the job.
    execution.checkpointing.tolerable-failed-checkpoints: "10"
    metrics.reporter.prom.factory.class: org.apache.flink.metrics.prometheus.PrometheusReporterFactory
    web.cancel.enable: "false"
    # The autoscaler sizes each task by itself, and this job needs one parallelism throughout.
    job.autoscaler.enabled: "false"
    # The job fails for good only to protect the totals, and then needs a person.
    kubernetes.operator.job.restart.failed: "false"
    # The savepoint of a backup must outlive the operator's day of history.
    kubernetes.operator.savepoint.cleanup.enabled: "false"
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
            - secretRef: {name: tally-store}
          ports:
            - {name: metrics, containerPort: 9249}
          volumeMounts:
            - {name: settings, mountPath: /etc/tally}
      volumes:
        - {name: settings, configMap: {name: tally-settings}}
