# Tally on the Flink Kubernetes Operator 1.15. docs/operations.md says what to edit and create first.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: tally

resources:
  - migrate.yaml
  - rollup.yaml
  - config-cdc.yaml
  - query.yaml
  - portal.yaml

images:
  - {name: tally, newName: registry.example.com/tally, newTag: 0.1.0}

# The name gets a hash of the content, so a change of settings rolls everything that reads them.
configMapGenerator:
  - name: tally-settings
    files: [tally.yaml]

configurations:
  - flink-fields.yaml
