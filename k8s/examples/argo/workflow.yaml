apiVersion: argoproj.io/v1alpha1
kind: WorkflowTemplate
metadata: {name: release}
spec:
  entrypoint: release
  serviceAccountName: release
  arguments:
    parameters:
      - {name: model, value: openai/gpt-5.4-mini}
      - {name: image, value: "registry.example.com/windvane:0.1.0"}
  securityContext: {runAsNonRoot: true, runAsUser: 10001, seccompProfile: {type: RuntimeDefault}}
  volumes:
    - {name: study, configMap: {name: release-study}}
    - {name: scratch, emptyDir: {}}
  templates:
    - name: release
      steps:
        - [{name: gate, template: gate}]
        - [{name: promote, template: promote}]
    - name: gate # No retryStrategy: it would ask until chance lets the model pass.
      container:
        image: "{{workflow.parameters.image}}"
        command: [windvane]
        args: [run, /study/study.yaml, --model, "{{workflow.parameters.model}}", --out, /tmp/results]
        env:
          - {name: WINDVANE_SERVER, value: "http://windvane-runs.windvane:8000"}
          - name: WINDVANE_API_KEY
            valueFrom:
              secretKeyRef: {name: release-key, key: key}
        volumeMounts:
          - {name: study, mountPath: /study, readOnly: true}
          - {name: scratch, mountPath: /tmp}
    - name: promote # Put your own release here.
      container:
        image: "{{workflow.parameters.image}}"
        command: [echo, "{{workflow.parameters.model}} has passed."]
