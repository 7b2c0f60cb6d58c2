# make         bakes each recipe here into out/, when it, a file that it reads, or Riffle has changed
# make check   compares the bakes with the committed fingerprints, and writes reports/
# make update  accepts the bakes as the new fingerprints
RIFFLE ?= riffle
names := $(basename $(wildcard *.json))

.PHONY: all check update
.DELETE_ON_ERROR:
all: $(names:%=out/%/manifest.json)
check: $(names:%=check-%)
update: $(names:%=update-%)

# An unchanged manifest keeps its time, so it is touched to show Make that the rule has run.
out/%/manifest.json: %.json
	$(RIFFLE) bake $< -o out/$* --depfile out/$*.d
	touch $@

check-%: out/%/manifest.json
	$(RIFFLE) check out/$*
	$(RIFFLE) diff fingerprints/$*.json out/$* --junit reports/$*.xml --html reports/$*.html

update-%: out/%/manifest.json
	$(RIFFLE) fingerprint out/$* -o fingerprints/$*.json

-include $(names:%=out/%.d)
