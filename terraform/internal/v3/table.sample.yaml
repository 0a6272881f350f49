kind: v3_table
server: v3
config:
  database: ${v3_database.name}
  name: ${name}
  tags: [site]
  fields: {value: float64}
requests: 5 3
listed: SQL _internal SELECT table_name FROM system.tables WHERE deleted = false
shown: SQL ${v3_database.name} SELECT column_name, data_type FROM information_schema.columns WHERE table_name = '${name}'
inputs:
  - set: {tags: [site, rack]}
    stays: true
  - set: {fields: {value: float64, alarm: bool}}
    shows: [alarm, Boolean]
    stays: true
  - set: {retention: 10d}
    server: enterprise
    shows: 864000s
    hidden: true
point: POST /api/v3/write_lp?db=${v3_database.name} ${name},site=berlin value=1
