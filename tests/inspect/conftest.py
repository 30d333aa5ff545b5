import pytest
from picture_gallery import SOURCE

import pyobjrt as rt


@pytest.fixture
def image():
    """Classes that nothing has used yet."""
    return rt.compile(SOURCE)


@pytest.fixture
def dog(image):
    return image.Dog()
