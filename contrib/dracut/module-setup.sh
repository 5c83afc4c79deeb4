#!/bin/bash
# Install in /usr/lib/dracut/modules.d/90kticks/, and run dracut --force --add kticks.

# 255 means "only when asked for".
check() {
	require_binaries kticks || return 1
	return 255
}

install() {
	inst_binary "$(find_binary kticks)" /usr/sbin/kticks
}
