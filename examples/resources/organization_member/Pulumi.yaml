name: organization-member
runtime: yaml
resources:
  iot:
    type: influxdb:Organization
    properties:
      name: IoT
  ada:
    type: influxdb:User
    properties:
      name: ada
  adaOwnsIot:
    type: influxdb:OrganizationMember
    properties:
      orgId: ${iot.id}
      userId: ${ada.id}
      role: owner
