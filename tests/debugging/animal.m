#import <Foundation/Foundation.h>

@interface Animal : NSObject {
    long _hidden[5];
}
@property (copy) NSString *name;
@end

@implementation Animal
@end
