# Copy this folder to package/kticks, put the "make dist" tarball in it, and source
# its Config.in from package/Config.in.
KTICKS_VERSION = 0.3.0
# The download runs in another folder, so the path must be absolute.
KTICKS_SITE = $(abspath $(KTICKS_PKGDIR))
KTICKS_SITE_METHOD = file
KTICKS_LICENSE = MIT, MIT or GPL-2.0 (kernel module)
KTICKS_LICENSE_FILES = COPYING

# The rest is for the machine that reads the results.
KTICKS_INSTALL_TARGET_OPTS = DESTDIR=$(TARGET_DIR) install-sbinPROGRAMS

ifeq ($(BR2_PACKAGE_KTICKS_KMOD),y)
KTICKS_MODULE_SUBDIRS = contrib/kmod
$(eval $(kernel-module))
endif
$(eval $(autotools-package))
