"""Finds which selector each send in LLVM's text form uses."""

import re
from collections.abc import Mapping

REFERENCE = r"@(OBJC_SELECTOR_REFERENCES_[.\d]*)"
NAME = r"@(OBJC_METH_VAR_NAME_[.\d]*)"


def selectors_by_reference(ir: str) -> dict[str, str]:
    names = dict(re.findall(rf'^{NAME} = .* c"(.*)\\00"', ir, re.MULTILINE))
    references = re.findall(rf"^{REFERENCE} = .*?{NAME}", ir, re.MULTILINE)
    return {reference: names[name] for reference, name in references}


def loaded_selectors(function: str, selectors: Mapping[str, str]) -> dict[str, str]:
    """The selector in each of a function's registers that holds one."""
    loads = re.findall(rf"(%[\w.]+) = load .*?{REFERENCE}", function)
    return {register: selectors[reference] for register, reference in loads}
