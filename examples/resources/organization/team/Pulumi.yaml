name: organization-team
runtime: yaml
description: An organization for a team, with a bucket, an owner and a member
resources:
  payments:
    type: influxdb:Organization
    properties:
      name: Payments
  metrics:
    type: influxdb:Bucket
    properties:
      orgId: ${payments.id}
      name: metrics
      retention: 90d
  ada:
    type: influxdb:User
    properties:
      name: ada
  adaInPayments:
    type: influxdb:OrganizationMember
    properties:
      orgId: ${payments.id}
      userId: ${ada.id}
      role: owner
  grace:
    type: influxdb:User
    properties:
      name: grace
  graceInPayments:
    type: influxdb:OrganizationMember
    properties:
      orgId: ${payments.id}
      userId: ${grace.id}
      role: member
