kind: organization
server: v2
config:
  name: ${name}
edit: {description: edited}
requests: 1 1 1
listed: GET /api/v2/orgs?org=${name}
shown: GET /api/v2/orgs/${id}
inputs:
  - set: {description: Described}
  - set: {name: "${name}x"}
point:
  - POST /api/v2/buckets {"orgID":"${id}","name":"raw"}
  - POST /api/v2/write?orgID=${id}&bucket=raw probe value=1
points: 'FLUX ${id} from(bucket: "raw") |> range(start: -30d)'
imports: ${name}
own:
  settings: {token: "${authorization.token}"}
needs:
  authorization:
    org_id: ${id}
    read_bucket_ids: null
    permissions:
      - {action: read, resource: {type: orgs}}
      - {action: write, resource: {type: orgs}}
      - {action: read, resource: {type: buckets}}
      - {action: read, resource: {type: users}}
      - {action: read, resource: {type: authorizations}}
