package provider

var overridesV3 = overrides{}
