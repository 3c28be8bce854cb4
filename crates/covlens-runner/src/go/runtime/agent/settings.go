package agent

// The binary puts its own values in the place of this file.
const (
	defaultServer = ""
	token         = ""
	deployment    = ""
)

var modules []module
