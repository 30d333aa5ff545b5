// Only after four calls with the right port, mechanism, reply code and command does the session
// keep a block that captures it.
// finds: cycle
#import <Foundation/Foundation.h>

NS_ASSUME_NONNULL_BEGIN
@interface MailSession : NSObject
@property (nonatomic, readonly) NSUInteger sentCount;
- (BOOL)connectToPort:(NSInteger)port;
- (BOOL)authenticateWithMechanism:(NSString *)mechanism;
- (void)receiveReplyCode:(int)code;
- (void)sendCommand:(NSString *)command;
- (void)disconnect;
@end
NS_ASSUME_NONNULL_END

typedef NS_ENUM(NSInteger, MailState) { Closed, Connected, Authenticating, Ready };

@implementation MailSession {
    MailState _state;
    void (^_onAccepted)(void);
}

- (BOOL)connectToPort:(NSInteger)port
{
    if (_state != Closed || port != 587)
        return NO;
    _state = Connected;
    return YES;
}

- (BOOL)authenticateWithMechanism:(NSString *)mechanism
{
    if (_state != Connected || ![mechanism isEqualToString:@"CRAM-MD5"])
        return NO;
    _state = Authenticating;
    return YES;
}

- (void)receiveReplyCode:(int)code
{
    if (_state == Authenticating)
        _state = code == 235 ? Ready : Connected;
    void (^onAccepted)(void) = _onAccepted;
    _onAccepted = nil;
    if (onAccepted && code == 250)
        onAccepted();
}

- (void)sendCommand:(NSString *)command
{
    if (_state != Ready || ![command isEqualToString:@"DATA"])
        return;
#if PLANTED
    MailSession *session = self;
#else
    __weak MailSession *session = self;
#endif
    _onAccepted = ^{
        MailSession *sender = session;
        if (sender)
            sender->_sentCount++;
    };
}

- (void)disconnect
{
    _state = Closed;
    _onAccepted = nil;
}
@end
