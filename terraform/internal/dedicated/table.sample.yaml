kind: v3_dedicated_table
server: dedicated
config:
  database: ${v3_dedicated_database.name}
  name: ${name}
requests: 1 1
listed: GET ${cluster}/databases/${v3_dedicated_database.name}/tables?inspect
unrecoverable: may have made the table
inputs:
  - set:
      partition_template: [{type: time, value: "%Y-%m"}, {type: bucket, value: site, buckets: 77}]
    shows: ['"%Y-%m"', site, "77"]
unreadable: true
