# An OpenWrt package for kticks and kmod-kticks. In the SDK of the router's own release:
#
#   copy this folder to package/kticks, and the "make dist" tarball to dl/
#   make defconfig package/kticks/compile
#
# kmod-kticks gives ticks on a stock kernel, and the release's kernel-debug archive gives their
# names. kticks-guide(7) has the whole route.
include $(TOPDIR)/rules.mk
include $(INCLUDE_DIR)/kernel.mk

PKG_NAME:=kticks
PKG_VERSION:=0.3.0
PKG_RELEASE:=1
PKG_SOURCE:=$(PKG_NAME)-$(PKG_VERSION).tar.gz
PKG_HASH:=skip
PKG_LICENSE:=MIT
PKG_LICENSE_FILES:=COPYING
PKG_INSTALL:=1
PKG_EXTMOD_SUBDIRS:=contrib/kmod
# The module belongs to one kernel, not to every target with this processor.
PKG_BUILD_DIR:=$(KERNEL_BUILD_DIR)/$(PKG_NAME)-$(PKG_VERSION)

include $(INCLUDE_DIR)/package.mk

define Package/kticks
  SECTION:=devel
  CATEGORY:=Development
  TITLE:=Shows where the kernel spends its time
endef

define Package/kticks/description
  Ranks the kernel's modules and functions by CPU time. A kernel with neither
  perf events nor profiling, as in most releases, needs kmod-kticks too.
endef

define Package/kticks/conffiles
/etc/config/kticks
endef

define KernelPackage/kticks
  SUBMENU:=Other modules
  TITLE:=Sampling module for kticks
  FILES:=$(PKG_BUILD_DIR)/contrib/kmod/kticks.ko
  AUTOLOAD:=$(call AutoProbe,kticks)
endef

define Build/Compile
	$(call Build/Compile/Default)
	$(if $(CONFIG_PACKAGE_kmod-kticks),+$(MAKE) -C $(LINUX_DIR) $(KERNEL_MAKE_FLAGS) \
		ARCH=$(LINUX_KARCH) CROSS_COMPILE=$(KERNEL_CROSS) M=$(PKG_BUILD_DIR)/contrib/kmod \
		KTICKS_OPENWRT=$(LINUX_VERMAGIC) modules)
endef

define Package/kticks/install
	$(INSTALL_DIR) $(1)/usr/sbin $(1)/etc/init.d $(1)/etc/config
	$(INSTALL_BIN) $(PKG_INSTALL_DIR)/usr/sbin/kticks $(1)/usr/sbin/
	$(INSTALL_BIN) ./files/kticks.init $(1)/etc/init.d/kticks
	$(INSTALL_CONF) ./files/kticks.config $(1)/etc/config/kticks
endef

$(eval $(call BuildPackage,kticks))
$(eval $(call KernelPackage,kticks))
