kind: scraper
server: v2
config:
  org_id: ${org}
  name: ${name}
  bucket_id: ${bucket.id}
  url: http://127.0.0.1:1/
more:
  label_ids: ["${label.id}"]
edit: {name: "${name}x"}
requests: 3 1 1
listed: GET /api/v2/scrapers?orgID=${org}
shown:
  - GET /api/v2/scrapers/${id}
  - GET /api/v2/scrapers/${id}/labels
inputs:
  - set: {name: "${name}x", url: "http://127.0.0.1:1/metrics", bucket_id: "${bucket#2.id}"}
  - set: {allow_insecure: true}
    shows: '"allowInsecure":true'
