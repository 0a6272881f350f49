name: quickstart
description: An organization, a bucket and a token that may write to it, in Go
runtime: go
