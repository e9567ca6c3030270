# The deken package: help, examples, sources, and a binary for each platform of platforms.mk.

.PHONY: dist

empty =
deken.name = $(subst linux,Linux,$(subst darwin,Darwin,$(subst windows,Windows,$1)))
deken.tags = $(subst $(empty) ,,$(foreach platform,$(platforms),($(call deken.name,$(platform)))))
package.name = $(lib.name)[v$(lib.version)]$(deken.tags)(Sources).dek
package.folder = build/package/$(lib.name)

define add.binary
cp build/$1/$(lib.name).$(call extension.of,$1) $(package.folder)
$(call tool,$1,strip) -x $(package.folder)/$(lib.name).$(call extension.of,$1)

endef

dist:
	$(require) $(library.packages) zip
	+$(foreach platform,$(platforms),$(MAKE) binary-$(platform) &&) true
	rm -rf build/package build/*.dek
	+$(MAKE) use.builder=yes install-datafiles install-datatrees PDLIBDIR=build/package
	$(foreach platform,$(platforms),$(call add.binary,$(platform)))
	cp -R Makefile src $(package.folder)
	cd build/package && zip -qrX package.zip $(lib.name)
	mv build/package/package.zip 'build/$(package.name)'
	echo 'wrote build/$(package.name)'
