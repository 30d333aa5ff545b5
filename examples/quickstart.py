"""Python classes and compiled Objective-C on one runtime."""

import pyobjrt as rt
from pyobjrt import NSObject, objc_method, objc_property


class Person(NSObject):
    name = objc_property(copy=True)
    age = objc_property(int)
    friend = objc_property(weak=True)

    @objc_method
    def initWithName_age_(self, name: str, age: int) -> "Person":
        self = super().init()
        self.name, self.age = name, age
        return self

    def dealloc(self) -> None:
        print(f"{self.name} is deallocated")


image = rt.compile("""
#import <Foundation/Foundation.h>

@interface Greeter : NSObject
@end

@implementation Greeter
- (NSString *)salutation { return @"Hello"; }

- (NSString *)greet:(id)person {
    return [NSString stringWithFormat:@"%@, %@!", [self salutation], [person name]];
}
@end
""")


class WarmGreeter(image.Greeter):
    def salutation(self) -> str:  # compiled code calls this, and this calls compiled code
        return f"{super().salutation()} and welcome"


ada = Person.alloc().initWithName("Ada", age=36)
print(image.Greeter().greet(ada))
print(WarmGreeter().greet(ada))

charles = Person.alloc().initWithName("Charles", age=60)
ada.friend = charles
weak = rt.Weak(charles)
print(f"Ada's friend is {ada.friend.name}, whose retain count is {charles.retainCount()}")

del charles
print(f"Now her weak property is {ada.friend}, and the weak reference is {weak()}")
del ada
