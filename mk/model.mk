# The model test at length. CONTRIBUTING.md describes it.

SEEDS := 0-999
ENGINES := InProcess

.PHONY: model

# Histories spend much of their time waiting to retry, so more run at once than there are cores.
model: tools ## Play 1,000 random histories on real servers; SEEDS=7,20-29 picks some
	cd tests/model && MODEL_SEEDS='$(SEEDS)' go test -v -run '^Test$(ENGINES)$$' -parallel 4 -timeout 4h | grep -Ev '^(=== | +--- PASS)'
