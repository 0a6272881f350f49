package schemagen

// An enum names the fixed values of the inputs that match its patterns, which are of the form "v1_grant.privilege".
type enum struct {
	module, name string
	description  string
	inputs       []string
}

// enumNames are public for good. One meaning has one name, in the index module if several generations share it. None is
// that of a common class, such as .NET's Action or TaskStatus, which a program that imports both could no longer use.
var enumNames = []enum{
	{
		"index", "Aggregate", "What a downsampling computes of each field.",
		[]string{"*downsampling.aggregates", "*downsampling.fields.aggregate"},
	},
	{
		"index", "BucketSchemaType", "Whether a bucket takes any columns, or only declared ones.",
		[]string{"bucket.schema_type"},
	},
	{
		"index", "BucketType", "Whether a user or the server made a bucket.",
		[]string{"bucket.type"},
	},
	{
		"index", "CheckLevel", "The level that a check gives to a series.",
		[]string{"check.*.level"},
	},
	{
		"index", "ColumnDataType", "What a field of a measurement schema holds.",
		[]string{"measurement_schema.columns.data_type"},
	},
	{
		"index", "ColumnType", "The part that a column plays in a measurement schema.",
		[]string{"measurement_schema.columns.type"},
	},
	{
		"index", "MemberRole", "A user's role in an organization or a bucket.",
		[]string{"*_member.role", "user.org_role"},
	},
	{
		"index", "PermissionAction", "What a permission lets a token do.",
		[]string{"*.permissions.action"},
	},
	{
		"index", "PermissionResourceType", "The type of object that a permission covers.",
		[]string{"*.permissions.resource.type"},
	},
	{
		"index", "RuleLevel", "The level that a notification rule matches.",
		[]string{"notification_rule.status_rules.*_level"},
	},
	{
		"index", "ScriptLanguage", "The language of an invokable script.",
		[]string{"script.language"},
	},
	{
		"index", "StampAt", "Which end of its window a downsampling stamps a result with.",
		[]string{"*downsampling.stamp_at"},
	},
	{
		"index", "Status", "Whether an object is switched on.",
		[]string{"*.status"},
	},
	{
		"index", "ThresholdType", "How a threshold compares a value.",
		[]string{"check.thresholds.type"},
	},
	{
		"v1", "Privilege", "What a grant lets a user do in a database.",
		[]string{"v1_grant.privilege"},
	},
	{
		"v1", "SubscriptionMode", "Whether a subscription sends a write to every destination, or to one.",
		[]string{"v1_subscription.mode"},
	},
	{
		"v3", "FieldType", "What a field of a table holds.",
		[]string{"v3_table.fields"},
	},
	{
		"v3", "PartitionPartType", "What a part of a partition template splits by.",
		[]string{"v3_dedicated_*.partition_template.type"},
	},
	{
		"v3", "TriggerErrorBehavior", "What follows a failure of a trigger's plugin.",
		[]string{"v3_trigger.error_behavior"},
	},
}
