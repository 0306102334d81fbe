# Shows Kustomize where a FlinkDeployment names its image and its ConfigMaps.
images:
  - {kind: FlinkDeployment, path: spec/image}
nameReference:
  - kind: ConfigMap
    version: v1
    fieldSpecs:
      - {kind: FlinkDeployment, path: spec/podTemplate/spec/volumes/configMap/name}
