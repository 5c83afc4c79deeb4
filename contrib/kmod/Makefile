# SPDX-License-Identifier: MIT OR GPL-2.0-only
# make [KDIR=BUILD_TREE] [ARCH=... CROSS_COMPILE=...] builds kticks.ko for that kernel.
# make kticks-2.4.o KDIR=SOURCE_TREE does so for a PC's Linux 2.4, with the compiler that built it.
ifneq ($(KERNELRELEASE),)
# Kernels that do not look for a Kbuild file come here instead.
include $(src)/Kbuild
else
KDIR ?= /lib/modules/$(shell uname -r)/build

modules modules_install clean:
	$(MAKE) -C $(KDIR) M=$(CURDIR) $@

kticks-2.4.o: kticks.c $(wildcard *.h)
	$(CC) -O2 -Wall -fno-strict-aliasing -fno-common -D__KERNEL__ -DMODULE -I$(KDIR)/include \
		$(CFLAGS) -c -o $@ kticks.c

.PHONY: modules modules_install clean
endif
