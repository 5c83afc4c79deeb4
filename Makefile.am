AM_CPPFLAGS = -I$(srcdir)/src -D_XOPEN_SOURCE=700 -D_DEFAULT_SOURCE
AM_CFLAGS = -std=c99 -Wall
ARFLAGS = cr

if SMALL
AM_CPPFLAGS += -DKTICKS_SMALL
AM_CFLAGS += -ffunction-sections -fdata-sections
AM_LDFLAGS = -Wl,--gc-sections
endif

sbin_PROGRAMS = kticks
kticks_SOURCES = src/commands/main.c
kticks_LDADD = libkticks.a
noinst_LIBRARIES = libkticks.a

# kticks-ssh builds the program for each router's processor, so the sources go with it.
dist_bin_SCRIPTS = contrib/kticks-ssh
nobase_pkgdata_SCRIPTS = contrib/build-module contrib/build-rescue contrib/kticks-collect
shared_sources = configure.ac contrib/kmod/Kbuild contrib/kmod/kticks.c contrib/kmod/*.h contrib/ssh/*.sh \
	src/*/*.[ch] src/web/embed \
	$(web_files)

install-data-local:
	cd $(srcdir) && for folder in contrib/kmod contrib/ssh src/*/; do $(MKDIR_P) "$(DESTDIR)$(pkgdatadir)/$$folder" || exit; done
	cd $(srcdir) && for file in $(shared_sources); do $(INSTALL_DATA) $$file "$(DESTDIR)$(pkgdatadir)/$$file" || exit; done

uninstall-local:
	cd $(srcdir) && for file in $(shared_sources); do rm -f "$(DESTDIR)$(pkgdatadir)/$$file"; done

web_files = src/web/callers.js src/web/elements.js src/web/flame.js src/web/main.js src/web/page.css \
	src/web/ranking.js src/web/samples.js src/web/settings.js src/web/tables.js src/web/timeline.js
nodist_libkticks_a_SOURCES = web.c

web.c: src/web/embed $(web_files)
	$(AM_V_GEN)$(SHELL) $(srcdir)/src/web/embed >$@.new && mv $@.new $@

libkticks_a_SOURCES = \
	src/analysis/annotate.c src/analysis/annotate.h \
	src/analysis/callers.c src/analysis/callers.h \
	src/analysis/catalogue.c src/analysis/catalogue.h \
	src/analysis/charges.c src/analysis/charges.h \
	src/analysis/compare.c src/analysis/compare.h \
	src/analysis/contexts.c src/analysis/contexts.h \
	src/analysis/dimensions.c src/analysis/dimensions.h \
	src/analysis/missing_time.c src/analysis/missing_time.h \
	src/analysis/nameless.c src/analysis/nameless.h \
	src/analysis/notes.h \
	src/analysis/own_work.c src/analysis/own_work.h \
	src/analysis/rank.c src/analysis/rank.h \
	src/analysis/roles.c src/analysis/roles.h \
	src/analysis/rule_table.c \
	src/analysis/rules.h \
	src/analysis/subsystems.h \
	src/analysis/summary.c src/analysis/summary.h \
	src/analysis/trail.c src/analysis/trail.h \
	src/analysis/view.c src/analysis/view.h \
	src/analysis/view_notes.c \
	src/base/child.c src/base/child.h \
	src/base/clock.c src/base/clock.h \
	src/base/common.h \
	src/base/crc32.c src/base/crc32.h \
	src/base/error.c src/base/error.h \
	src/base/escape.c src/base/escape.h \
	src/base/files.c src/base/files.h \
	src/base/input.c src/base/input.h \
	src/base/limits.h \
	src/base/lines.c src/base/lines.h \
	src/base/memory.c src/base/memory.h \
	src/base/outfile.c src/base/outfile.h \
	src/base/parse.c src/base/parse.h \
	src/base/ratio.c src/base/ratio.h \
	src/base/suggest.h \
	src/base/tally.c src/base/tally.h \
	src/base/tar.h \
	src/base/text.c src/base/text.h \
	src/base/warnings.c src/base/warnings.h \
	src/cli/display.c src/cli/display.h \
	src/cli/emit.c \
	src/cli/keys.c src/cli/keys.h \
	src/cli/live.c src/cli/live.h \
	src/cli/load.c src/cli/load.h \
	src/cli/machine.c src/cli/machine.h \
	src/cli/messages.c src/cli/messages.h \
	src/cli/options.c src/cli/options.h \
	src/cli/run.c src/cli/run.h \
	src/cli/terminal.h \
	src/cli/waiting.c src/cli/waiting.h \
	src/commands/annotate.c \
	src/commands/check.c \
	src/commands/commands.c src/commands/commands.h \
	src/commands/compare.c \
	src/commands/control.c \
	src/commands/log.c \
	src/commands/modules.c \
	src/commands/readprofile.c \
	src/commands/save.c \
	src/commands/triage.c \
	src/commands/watch.c \
	src/document/document.c src/document/document.h \
	src/document/screen.c src/document/screen.h \
	src/document/table.c src/document/table.h \
	src/document/value.c src/document/value.h \
	src/formats/callgrind.c \
	src/formats/folded.c \
	src/formats/formats.h \
	src/formats/html.c src/formats/html.h \
	src/formats/html_data.c \
	src/formats/html_flame.c \
	src/formats/html_parts.c \
	src/formats/html_table.c \
	src/formats/html_timeline.c \
	src/formats/json.c \
	src/formats/post.c \
	src/formats/pprof.c \
	src/formats/prometheus.c \
	src/formats/readprofile_layout.c src/formats/readprofile_layout.h \
	src/formats/stacks.c src/formats/stacks.h \
	src/formats/tsv.c \
	src/history/health.c src/history/health.h \
	src/history/incidents.c src/history/incidents.h \
	src/history/normal.c src/history/normal.h \
	src/history/periods.c src/history/periods.h \
	src/history/timeline.c src/history/timeline.h \
	src/listings/graph.c \
	src/listings/lines.c \
	src/listings/listing.h \
	src/listings/parsers.h \
	src/listings/stacks.c \
	src/log/files.c src/log/files.h \
	src/log/pack.c src/log/pack.h \
	src/log/reader.c src/log/reader.h \
	src/log/span.c src/log/span.h \
	src/logger/judge.h \
	src/logger/limits.c \
	src/logger/logger.c src/logger/logger.h \
	src/logger/packing.c src/logger/packing.h \
	src/pages/annotate.c \
	src/pages/callers.c \
	src/pages/compare.c \
	src/pages/heading.c src/pages/heading.h \
	src/pages/modules.c \
	src/pages/pages.h \
	src/pages/ranking.c src/pages/ranking.h \
	src/pages/timeline.c \
	src/pages/triage.c src/pages/triage.h \
	src/pages/triage_screen.c \
	src/pages/triage_tables.c \
	src/pages/watch.c \
	src/profile/alarms.c src/profile/alarms.h \
	src/profile/assemble.c src/profile/assemble.h \
	src/profile/attribute.c src/profile/attribute.h \
	src/profile/blame.c src/profile/blame.h \
	src/profile/delta.c src/profile/delta.h \
	src/profile/drop_sites.c src/profile/drop_sites.h \
	src/profile/given_maps.c src/profile/given_maps.h \
	src/profile/late_names.h \
	src/profile/live_symbols.c src/profile/live_symbols.h \
	src/profile/meter.c src/profile/meter.h \
	src/profile/profile.c src/profile/profile.h \
	src/profile/reading.c src/profile/reading.h \
	src/profile/rescale.c src/profile/rescale.h \
	src/profile/rewrite.c src/profile/rewrite.h \
	src/profile/search.c src/profile/search.h \
	src/profile/sum.c src/profile/sum.h \
	src/profile/thin.c src/profile/thin.h \
	src/snapshot/encodings.h \
	src/snapshot/envelope.c src/snapshot/envelope.h \
	src/snapshot/fields.c src/snapshot/fields.h \
	src/snapshot/read.c \
	src/snapshot/size_check.c \
	src/snapshot/snapshot.h \
	src/snapshot/write.c \
	src/sources/control.c src/sources/control.h \
	src/sources/dither.c src/sources/dither.h \
	src/sources/drops.c \
	src/sources/histogram.c src/sources/histogram.h \
	src/sources/holdups.c src/sources/holdups.h \
	src/sources/kmod.c src/sources/kmod.h \
	src/sources/kmod_stream.c src/sources/kmod_stream.h \
	src/sources/labels.c src/sources/labels.h \
	src/sources/perf_events.c src/sources/perf_events.h \
	src/sources/processes.c src/sources/processes.h \
	src/sources/ring.c src/sources/ring.h \
	src/sources/sampler.c \
	src/sources/samples.c src/sources/samples.h \
	src/sources/source.h \
	src/sources/sources.c src/sources/sources.h \
	src/symbols/build_id.c src/symbols/build_id.h \
	src/symbols/elf.c src/symbols/elf.h \
	src/symbols/hot_buckets.c src/symbols/hot_buckets.h \
	src/symbols/loader.c src/symbols/loader.h \
	src/symbols/map.c src/symbols/map.h \
	src/symbols/map_damage.c src/symbols/map_damage.h \
	src/symbols/map_text.c \
	src/symbols/module_list.c \
	src/symbols/naming.c src/symbols/naming.h \
	src/symbols/ranges.c \
	src/symbols/stripped.c src/symbols/stripped.h \
	src/symbols/symbols.c src/symbols/symbols.h \
	src/symbols/symtab.c src/symbols/symtab.h \
	src/symbols/verify.c src/symbols/verify.h \
	src/system/bpf_programs.h \
	src/system/counter_files.c src/system/counter_files.h \
	src/system/counters.c src/system/counters.h \
	src/system/cpu_load.c src/system/cpu_load.h \
	src/system/cpus.c src/system/cpus.h \
	src/system/drivers.c src/system/drivers.h \
	src/system/ethtool.c src/system/ethtool.h \
	src/system/gains.c src/system/gains.h \
	src/system/grid.c src/system/grid.h \
	src/system/identity.c src/system/identity.h \
	src/system/interrupts.c src/system/interrupts.h \
	src/system/kernel_files.c src/system/kernel_files.h \
	src/system/links.c src/system/links.h \
	src/system/machine_files.c src/system/machine_files.h \
	src/system/net_files.c src/system/net_files.h \
	src/system/netlink.c src/system/netlink.h \
	src/system/network.c src/system/network.h \
	src/system/pipes.c src/system/pipes.h \
	src/system/privileges.c src/system/privileges.h \
	src/system/qdiscs.c src/system/qdiscs.h \
	src/system/stacking.c src/system/stacking.h \
	src/system/stalls.c src/system/stalls.h \
	src/system/tasks.c src/system/tasks.h \
	src/system/thinning.c src/system/thinning.h \
	src/system/wifi.c src/system/wifi.h \
	src/triage/activities.c \
	src/triage/checks.c src/triage/checks.h \
	src/triage/cpus.c \
	src/triage/culprits.c src/triage/culprits.h \
	src/triage/diagnosis.c src/triage/diagnosis.h \
	src/triage/dominance.c \
	src/triage/findings.c src/triage/findings.h \
	src/triage/ledger.c src/triage/ledger.h \
	src/triage/links.c \
	src/triage/losses.c \
	src/triage/machine.c \
	src/triage/measures.h \
	src/triage/metrics.c src/triage/metrics.h \
	src/triage/processes.c \
	src/triage/queues.c \
	src/triage/radios.c \
	src/triage/speed.c src/triage/speed.h \
	src/triage/stalls.c \
	src/triage/traffic.c src/triage/traffic.h \
	src/triage/wording.c \
	src/triage/work.c src/triage/work.h

# Each file of src/small takes the place of some in the second list.
if SMALL
libkticks_a_SOURCES += \
	src/small/classify.c src/small/extras.c src/small/help.c src/small/judge.c \
	src/small/notes.c src/small/readers.c src/small/report.c
else
libkticks_a_SOURCES += \
	src/analysis/notes.c src/analysis/rules.c src/analysis/subsystems.c src/base/suggest.c \
	src/base/tar.c src/cli/load_log.c src/cli/terminal.c src/commands/help.c \
	src/commands/report.c src/formats/formats.c src/listings/listing.c src/logger/judge.c \
	src/profile/late_names.c src/snapshot/encodings.c src/symbols/listing.c src/symbols/map_elf.c \
	src/system/bpf_programs.c
endif

dist_man_MANS = man/kticks.8 man/kticks-snapshot.5 man/kticks-guide.7 man/kticks-findings.7 \
	man/kticks-kmod.4 man/kticks-log.7 man/kticks-figures.7 man/kticks-accuracy.7 \
	man/kticks-formats.5 man/kticks-source.7 man/kticks-ssh.1

if READPROFILE_LINK
install-exec-hook:
	rm -f "$(DESTDIR)$(sbindir)/readprofile"
	$(LN_S) kticks$(EXEEXT) "$(DESTDIR)$(sbindir)/readprofile"

uninstall-hook:
	rm -f "$(DESTDIR)$(sbindir)/readprofile"
endif

EXTRA_DIST = contrib man/NEWS  src/tiny src/web .biome.json .clang-format .clang-tidy .shellcheckrc \
	tests/bench tests/builds tests/cmd tests/corpus tests/fixtures tests/fuzz tests/lib.sh \
	tests/lint tests/logs.sh tests/old-kernels tests/peers tests/scenes.sh tests/tools tests/unit tests/vm

# Those folders also receive objects when the build is in the source tree.
dist-hook:
	find "$(distdir)/tests" \( -name .deps -o -name .dirstamp -o -name '*.o' -o -name '*.log' \
		-o -name '*.trs' -o -name '*.gc??' -o -name __pycache__ \) -prune -exec rm -rf {} +

# Tests that need only a C compiler, sh and cmocka.

command_tests = \
	tests/cmd/bad-input.sh tests/cmd/causes.sh tests/cmd/charges.sh tests/cmd/collect.sh tests/cmd/compare.sh \
	tests/cmd/compatibility.sh tests/cmd/control.sh tests/cmd/counters.sh \
	tests/cmd/delta.sh tests/cmd/examples.sh tests/cmd/faults.sh tests/cmd/files.sh tests/cmd/formats.sh \
	tests/cmd/kmod.sh tests/cmd/labels.sh tests/cmd/limits.sh tests/cmd/listings.sh \
	tests/cmd/losses.sh \
	tests/cmd/morning.sh tests/cmd/outputs.sh tests/cmd/packing.sh \
	tests/cmd/modules.sh tests/cmd/names.sh tests/cmd/periodic.sh tests/cmd/post.sh tests/cmd/readprofile.sh tests/cmd/report.sh \
	tests/cmd/sampler.sh tests/cmd/snapshot.sh tests/cmd/spans.sh tests/cmd/subsystems.sh tests/cmd/symbols.sh \
	tests/cmd/stalls.sh tests/cmd/starved.sh tests/cmd/time.sh tests/cmd/triage.sh tests/cmd/windows.sh

if HAVE_CMOCKA
unit_tests = tests/bin/base tests/bin/elf tests/bin/ledger tests/bin/properties tests/bin/qdiscs \
	tests/bin/sampling tests/bin/tiny
else
check-local:
	@echo 'cmocka was not found, so the unit tests were left out' >&2
	@test -z "$$KTICKS_NO_SKIP"
endif

TESTS = $(unit_tests) $(command_tests)
TEST_EXTENSIONS = .sh
SH_LOG_COMPILER = $(SHELL)
test_environment = KTICKS='$(abs_builddir)/kticks$(EXEEXT)' KTICKS_TOOLS='$(abs_builddir)/tests/bin'
AM_TESTS_ENVIRONMENT = export $(test_environment);

check_PROGRAMS = $(unit_tests) tests/bin/kticks-faulty
EXTRA_PROGRAMS = tests/bin/kticks-simulated tests/bin/measure tests/bin/plain-read tests/bin/resolve
CLEANFILES = $(EXTRA_PROGRAMS) web.c

unit_support = tests/unit/support.c tests/unit/support.h
unit_libraries = libkticks.a -lcmocka
tests_bin_base_SOURCES = tests/unit/base.c $(unit_support)
tests_bin_base_LDADD = $(unit_libraries)
tests_bin_elf_SOURCES = tests/unit/elf.c $(unit_support)
tests_bin_elf_LDADD = $(unit_libraries)
tests_bin_ledger_SOURCES = tests/unit/ledger.c $(unit_support)
tests_bin_ledger_LDADD = $(unit_libraries)
tests_bin_properties_SOURCES = tests/unit/properties.c $(unit_support)
tests_bin_properties_LDADD = $(unit_libraries)
tests_bin_qdiscs_SOURCES = tests/unit/qdiscs.c $(unit_support)
tests_bin_qdiscs_LDADD = $(unit_libraries)
tests_bin_qdiscs_LDFLAGS = -Wl,--wrap=netlink_ask,--wrap=if_indextoname
tests_bin_sampling_SOURCES = tests/unit/sampling.c $(unit_support)
tests_bin_sampling_LDADD = $(unit_libraries)
tests_bin_tiny_SOURCES = tests/unit/tiny.c $(unit_support)
tests_bin_tiny_LDADD = $(unit_libraries)

tests_bin_kticks_faulty_SOURCES = tests/tools/faults.c src/commands/main.c
tests_bin_kticks_faulty_LDADD = libkticks.a
tests_bin_kticks_faulty_LDFLAGS = \
	-Wl,--wrap=calloc,--wrap=realloc,--wrap=read,--wrap=write,--wrap=fsync,--wrap=rename,--wrap=unlink \
	-Wl,--wrap=is_live_root
tests_bin_kticks_simulated_SOURCES = tests/bench/simulation.c src/commands/main.c
tests_bin_kticks_simulated_LDADD = libkticks.a
tests_bin_kticks_simulated_LDFLAGS = -Wl,--wrap=poll,--wrap=read,--wrap=clock_gettime,--wrap=is_live_root
tests_bin_resolve_SOURCES = tests/tools/resolve.c
tests_bin_resolve_LDADD = libkticks.a
tests_bin_measure_SOURCES = tests/bench/measure.c
tests_bin_plain_read_SOURCES = tests/bench/plain_read.c

# Tests that need more, and skip without it. The README lists what each needs.

run_each = status=0; \
	for test in $$scripts; do \
		$(test_environment) $$test; \
		case $$? in 0 | 77) ;; *) status=1 ;; esac; \
	done; \
	exit $$status

check-corpus: kticks$(EXEEXT) tests/bin/resolve$(EXEEXT)
	@$(test_environment) $(srcdir)/tests/corpus/run
check-peers: kticks$(EXEEXT) tests/bin/kticks-faulty$(EXEEXT)
	@scripts='$(srcdir)/tests/peers/*.sh'; $(run_each)
check-builds: kticks$(EXEEXT)
	@scripts='$(srcdir)/tests/builds/*.sh'; $(run_each)
check-vm: kticks$(EXEEXT)
	@scripts='$(srcdir)/tests/vm/histogram.sh $(srcdir)/tests/vm/router.sh $(srcdir)/tests/vm/labels.sh'; \
		scripts="$$scripts $(srcdir)/tests/vm/time.sh $(srcdir)/tests/vm/lab.sh $(srcdir)/tests/vm/night.sh"; \
		scripts="$$scripts $(srcdir)/tests/vm/kmod.sh $(srcdir)/tests/vm/mips.sh $(srcdir)/tests/vm/services.sh"; \
		scripts="$$scripts $(srcdir)/tests/vm/ssh.sh"; $(run_each)
check-stress: kticks$(EXEEXT)
	@scripts=$(srcdir)/tests/vm/stress.sh; $(run_each)
check-old-kernels: kticks$(EXEEXT)
	@$(test_environment) $(srcdir)/tests/old-kernels/run.sh '$(KERNELS)'
fuzz: kticks$(EXEEXT)
	@scripts=$(srcdir)/tests/fuzz/run.sh; $(run_each)
lint:
	@$(srcdir)/tests/lint
bench: kticks$(EXEEXT) tests/bin/measure$(EXEEXT) tests/bin/plain-read$(EXEEXT) \
		tests/bin/kticks-simulated$(EXEEXT)
	@$(test_environment) $(srcdir)/tests/bench/host.py $(SECTIONS)
	@case ' $(SECTIONS) ' in '  ' | *' guest '*) scripts=$(srcdir)/tests/bench/guest.sh ;; esac; \
		$(run_each)

.PHONY: check-corpus check-peers check-builds check-vm check-stress check-old-kernels fuzz lint bench
