# Untried: this has not been through a Buildroot build.
# Copy this folder to package/kticks, put the "make dist" tarball in it, and source
# its Config.in from package/Config.in.
KTICKS_VERSION = 0.1.0
KTICKS_SITE = $(KTICKS_PKGDIR)
KTICKS_SITE_METHOD = file
KTICKS_LICENSE = MIT
KTICKS_LICENSE_FILES = COPYING

$(eval $(autotools-package))
