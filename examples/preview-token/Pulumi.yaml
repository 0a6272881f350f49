name: preview-token
runtime: yaml
description: A token that may read all of one organization and write nothing, for previews and influxdb-check.
config:
  org:
    type: string
variables:
  orgId:
    fn::invoke:
      function: influxdb:getOrganization
      arguments:
        name: ${org}
      return: id
resources:
  previews:
    type: influxdb:Authorization
    properties:
      orgId: ${orgId}
      description: Previews of pull requests
      permissions:
        # The server shows a token only to those who may read its user, and users belong to no organization.
        - {action: read, resource: {type: users}}
        - {action: read, resource: {type: orgs, id: "${orgId}"}}
        - {action: read, resource: {type: annotations, orgId: "${orgId}"}}
        - {action: read, resource: {type: authorizations, orgId: "${orgId}"}}
        - {action: read, resource: {type: buckets, orgId: "${orgId}"}}
        - {action: read, resource: {type: checks, orgId: "${orgId}"}}
        - {action: read, resource: {type: dashboards, orgId: "${orgId}"}}
        - {action: read, resource: {type: dbrp, orgId: "${orgId}"}}
        - {action: read, resource: {type: labels, orgId: "${orgId}"}}
        - {action: read, resource: {type: notebooks, orgId: "${orgId}"}}
        - {action: read, resource: {type: notificationEndpoints, orgId: "${orgId}"}}
        - {action: read, resource: {type: notificationRules, orgId: "${orgId}"}}
        - {action: read, resource: {type: remotes, orgId: "${orgId}"}}
        - {action: read, resource: {type: replications, orgId: "${orgId}"}}
        - {action: read, resource: {type: scrapers, orgId: "${orgId}"}}
        - {action: read, resource: {type: secrets, orgId: "${orgId}"}}
        - {action: read, resource: {type: tasks, orgId: "${orgId}"}}
        - {action: read, resource: {type: telegrafs, orgId: "${orgId}"}}
        - {action: read, resource: {type: variables, orgId: "${orgId}"}}
outputs:
  token: ${previews.token}
