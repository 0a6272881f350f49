package provider

var overridesV1 = overrides{}
