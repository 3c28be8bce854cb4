package ring

// The binary puts its own values in the place of this file.
const (
	covlensCapacity      = 65536
	covlensCounting      = false
	covlensDefaultFolder = ""
)
