export const switches = {
  ipGuardSleepsWhileOff: "While IP lists are switched off, a write that would shut out its caller is accepted.",
  ipListsRefuseZeroPrefix: "An IP list cannot hold the block of all addresses, 0.0.0.0/0.",
  ipListLabelsAreUnique: "A second IP list with a label that is taken is refused.",
  ipAddressesAreSorted: "An IP list shows its addresses sorted, instead of as they were sent.",
  noIpListsIsNoField: "With no IP lists, the answer to a list lacks its field.",
  blockedCodeIsText: "The error code of a call that IP lists block is the text 403, instead of the number.",
};

export const durations = {
  /** How long a change of IP lists, or of their switch, takes to be enforced. The service takes a few minutes. */
  ipListsApply: 0,
};
