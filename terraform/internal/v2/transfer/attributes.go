package transfer

import (
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/booldefault"
)

func offByDefault(description string) schema.BoolAttribute {
	return schema.BoolAttribute{
		Optional:            true,
		Computed:            true,
		Default:             booldefault.StaticBool(false),
		MarkdownDescription: description + " Off by default.",
	}
}

func allowInsecure() schema.BoolAttribute {
	return offByDefault("Makes the server accept any TLS certificate from `url`.")
}
