package access

import (
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
)

// passwordAttribute is optional, because the server never returns a password and adopting must not overwrite one.
func passwordAttribute(description string) schema.StringAttribute {
	const shortest, longest = 8, 72
	fits := attrs.Check(func(password string) error {
		if len(password) < shortest || len(password) > longest {
			return fmt.Errorf("the server refuses a password of this length: use %d to %d bytes", shortest, longest)
		}
		return nil
	})
	return attrs.Secret(attrs.Optional(description+" It has 8 to 72 bytes, and changes in place. "+
		"The server never returns it, so a change made by hand goes unnoticed, "+
		"and leaving it out keeps the stored one.", fits))
}

func isNewPassword(prior, wanted types.String) bool { return !wanted.IsNull() && !wanted.Equal(prior) }
