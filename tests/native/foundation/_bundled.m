#import <Foundation/Foundation.h>

@interface Bundled : NSObject
@end

@implementation Bundled
@end
