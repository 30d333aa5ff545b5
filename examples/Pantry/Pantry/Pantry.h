// Pantry has three bugs on purpose. The course's last notebook finds them.
#import <Pantry/PANCache.h>
