kind: notification_endpoint
server: v2
config:
  org_id: ${org}
  name: ${name}
  http: {url: "http://127.0.0.1:1/", token: "${secret}"}
more:
  label_ids: ["${label.id}"]
edit: {description: edited}
requests: 2 2 2
listed: GET /api/v2/notificationEndpoints?limit=100&orgID=${org}
shown: GET /api/v2/notificationEndpoints/${id}
inputs:
  - set: {description: Described}
  - set: {name: "${name}x"}
  - set: {status: inactive}
  - set:
      http: {url: "http://127.0.0.1:1/", token: "${secret}-2"}
    hidden: true
  - set:
      http: {url: "http://127.0.0.1:1/basic", username: "${secret}-3", password: "${secret}-4"}
    hidden: true
  - set:
      http: null
      slack: {url: "http://127.0.0.1:1/slack", token: "${secret}-5"}
    hidden: true
  - set:
      http: null
      pagerduty: {client_url: "http://127.0.0.1:1/incidents", routing_key: "${secret}-6"}
    hidden: true
  - set:
      http: null
      telegram: {channel: "@night", token: "${secret}-7"}
    hidden: true
