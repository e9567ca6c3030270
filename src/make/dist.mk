# The package: all that `make install` installs, the sources, and a binary for each platform.
# It is written under deken's name with deken's list of objects, and again as a plain zip file.

.PHONY: dist

empty =
deken.name = $(subst linux,Linux,$(subst darwin,Darwin,$(subst windows,Windows,$1)))
deken.tags = $(subst $(empty) ,,$(foreach platform,$(platforms),($(call deken.name,$(platform)))))
package.name = $(lib.name)[v$(library.version)]$(deken.tags)(Sources).dek
download.name = $(lib.name)-$(library.version).zip
package.folder = build/package/$(lib.name)

# The licence of the expat inside the binaries asks for its notice to go with them.
system.notices = /usr/share/doc/libexpat1/copyright /usr/share/licenses/expat/COPYING
expat.notice = $(if $(has.zig),$(EXPAT_DIR)/COPYING,$(firstword $(wildcard $(system.notices))))

dist:
	$(require) $(library.packages) zip
	+$(foreach platform,$(platforms),$(MAKE) binary-$(platform) &&) true
	rm -rf build/package build/*.dek build/*.dek.txt build/*.zip
	+$(MAKE) use.builder=yes install-datafiles install-datatrees PDLIBDIR=build/package
	cp -R Makefile src $(foreach platform,$(platforms),$(call binary.of,$(platform))) $(package.folder)
	$(if $(expat.notice),cp $(expat.notice) $(package.folder)/expat-notice.txt)
	cd build/package && zip -qrX ../$(download.name) $(lib.name)
	cp build/$(download.name) 'build/$(package.name)'
	sh src/make/list-objects $(package.folder) >'build/$(package.name).txt'
	echo 'wrote build/$(package.name)'
	echo 'wrote its list of objects, and the same package as build/$(download.name)'
ifndef has.zig
	echo 'The package has binaries for this machine only. For all platforms, install zig 0.15 from'
	echo 'ziglang.org or conda-forge, and put it in PATH or run: make dist ZIG=/path/to/zig'
endif
