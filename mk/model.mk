# The model test at length. CONTRIBUTING.md describes it.

SEEDS := 0-999
ENGINES := InProcess
AT_ONCE := 8

.PHONY: model model_downsampling

# Histories spend much of their time waiting to retry, so more run at once than there are cores.
model: tools ## Play 1,000 random histories on real servers; SEEDS=7,20-29 picks some
	cd tests/model && MODEL_SEEDS='$(SEEDS)' go test -v -run '^Test$(ENGINES)$$' -parallel 4 -timeout 4h | grep -Ev '^(=== | +--- PASS)'

model_downsampling: SEEDS := 0-99
model_downsampling: tools ## Play 100 histories of a downsampling on each generation; SEEDS=7 or SEEDS=20-29 picks some
	cd terraform && DOWNSAMPLING_SEEDS='$(SEEDS)' DOWNSAMPLING_AT_ONCE=$(AT_ONCE) go test -count=1 -v -run '^TestHistories$$' -timeout 4h ./internal/downsampling | grep -Ev '^(=== | +--- PASS)'
