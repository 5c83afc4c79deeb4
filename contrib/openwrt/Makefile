# Untried: this has not been through an OpenWrt build.
# Copy this folder to package/kticks, and the "make dist" tarball to dl/.
# The kernel needs CONFIG_KERNEL_PROFILING or CONFIG_KERNEL_PERF_EVENTS.
include $(TOPDIR)/rules.mk

PKG_NAME:=kticks
PKG_VERSION:=0.1.0
PKG_RELEASE:=1
PKG_SOURCE:=$(PKG_NAME)-$(PKG_VERSION).tar.gz
PKG_HASH:=skip
PKG_LICENSE:=MIT
PKG_LICENSE_FILES:=COPYING
PKG_INSTALL:=1

include $(INCLUDE_DIR)/package.mk

define Package/kticks
  SECTION:=devel
  CATEGORY:=Development
  TITLE:=Shows where the kernel spends its time
endef

define Package/kticks/install
	$(INSTALL_DIR) $(1)/usr/sbin
	$(INSTALL_BIN) $(PKG_INSTALL_DIR)/usr/sbin/kticks $(1)/usr/sbin/
endef

$(eval $(call BuildPackage,kticks))
