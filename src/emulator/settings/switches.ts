export const switches = {
  unsetSettingsAreShown: "A typed setting that is not set is shown with its default, instead of a 404 with an etag.",
  settingReadsLag: "The first read of a typed setting after a write shows the old value, unless it has the new etag.",
  forcedSettingsIgnoreWrites:
    "Switching off what the compliance security profile forces on is accepted with no effect, instead of refused.",
  defaultNamespaceIsDefaultCatalog: "The default namespace and a metastore assignment's default catalog are one value.",
};
