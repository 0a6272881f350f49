kind: template_stack
server: v2
config:
  org_id: ${org}
  name: ${name}
  template: |-
    apiVersion: influxdata.com/v2alpha1
    kind: Bucket
    metadata: {name: store}
    spec: {name: ${name}}
edit: {description: edited}
requests: 9 2 2
listed:
  - GET /api/v2/stacks?orgID=${org} => stacks.#.events.0.name
  - GET /api/v2/buckets?limit=100&orgID=${org}
shown:
  - GET /api/v2/stacks/${id} => {orgID,"last":events.@reverse.0}
  - GET /api/v2/buckets?orgID=${org}&name=${name}
inputs:
  - set: {description: Described}
  - set: {name: "${name}x"}
  - set:
      template: |-
        apiVersion: influxdata.com/v2alpha1
        kind: Bucket
        metadata: {name: store}
        spec: {name: ${name}, description: Templated}
    shows: Templated
  - set:
      template: |-
        apiVersion: influxdata.com/v2alpha1
        kind: NotificationEndpointHTTP
        metadata: {name: hook}
        spec: {name: {envRef: {key: hook}}, type: bearer, method: POST, url: "http://127.0.0.1:1/", token: {secretRef: {key: ${name}}}}
      parameters: {hook: "${name}-hook"}
      secrets: {"${name}": "${secret}"}
    shows: ["${name}-hook", "${secret}"]
    hidden: true
point: POST /api/v2/write?orgID=${org}&bucket=${name} probe value=1
points: 'FLUX ${org} from(bucket: "${name}") |> range(start: -30d)'
loses:
  - template: |-
      apiVersion: influxdata.com/v2alpha1
      kind: Label
      metadata: {name: tag}
      spec: {name: ${name}}
  - template: |-
      apiVersion: influxdata.com/v2alpha1
      kind: Bucket
      metadata: {name: store}
      spec: {name: ${name}, retentionRules: [{type: expire, everySeconds: 172800}]}
