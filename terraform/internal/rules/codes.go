package rules

// These are the codes of refusals that kinds make themselves. A rule's own code stands in its file.
const (
	// AlreadySetUp: the server has its first credentials already.
	AlreadySetUp Code = "already-set-up"
	// Ambiguous: a lookup or an import fits several objects.
	Ambiguous Code = "ambiguous"
	// CannotChange: the server cannot change this part of an object that exists.
	CannotChange Code = "cannot-change"
	// DownsamplingsClash: two downsamplings would overwrite each other's points.
	DownsamplingsClash Code = "downsamplings-clash"
	// NotManageable: the object exists, but this type of resource cannot stand for it.
	NotManageable Code = "not-manageable"
	// NothingFound: a lookup or an import fits no object that the credentials may read.
	NothingFound Code = "nothing-found"
	// PointsUnreadable: a downsampling's source holds points that its queries cannot read.
	PointsUnreadable Code = "points-unreadable"
	// ResourcesConflict: two resources want different things of one object or setting.
	ResourcesConflict Code = "resources-conflict"
	// StateOutdated: the state lacks something that the server has, and that the step goes by.
	StateOutdated Code = "state-outdated"
	// StillInUse: something on the server uses the object, and must change first.
	StillInUse Code = "still-in-use"
	// SwitchedOff: the server was started without the feature that would run the object.
	SwitchedOff Code = "switched-off"
	// TakesOver: the step would take over or overwrite objects or points that something else has made.
	TakesOver Code = "takes-over"
	// UserNotOwner: a task, a check, a rule or a downsampling runs as a user who does not own its organization.
	UserNotOwner Code = "user-not-owner"
	// WriteLoop: points would be written back to where they came from, without end.
	WriteLoop Code = "write-loop"
)
