// Keeps this folder out of the Go SDK's module.
module not-go/dotnet
