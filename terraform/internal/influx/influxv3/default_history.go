package influxv3

// DefaultHistory is that of a Core which is started without flags.
func DefaultHistory() History { return historyOf(Node{}) }
