// Binding a second time frees the first binding, which is still the context of an observation.
// finds: dead-object
#import <Foundation/Foundation.h>
#import <objc/runtime.h>

NS_ASSUME_NONNULL_BEGIN
@interface Download : NSObject
@property (nonatomic) double progress;
@property (nonatomic, copy, nullable) NSString *status;
@end

@interface StatusLabel : NSObject
@property (nonatomic, readonly, copy, nullable) NSString *text;
- (void)bindToKeyPath:(NSString *)keyPath ofDownload:(Download *)download;
- (void)unbind;
@end
NS_ASSUME_NONNULL_END

@implementation Download
@end

@interface LabelBinding : NSObject
@property (nonatomic) Download *download;
@property (nonatomic, copy) NSString *keyPath;
@end

@implementation LabelBinding
@end

@implementation StatusLabel {
    LabelBinding *_binding;
}

- (void)dealloc
{
    [self unbind];
}

- (void)bindToKeyPath:(NSString *)keyPath ofDownload:(Download *)download
{
    if (class_getProperty([Download class], keyPath.UTF8String) == NULL)
        return;
#if !PLANTED
    [self unbind];
#endif
    _binding = [LabelBinding new];
    _binding.download = download;
    _binding.keyPath = keyPath;
    [download addObserver:self forKeyPath:keyPath options:0 context:(__bridge void *)_binding];
}

- (void)unbind
{
    [_binding.download removeObserver:self
                           forKeyPath:_binding.keyPath
                              context:(__bridge void *)_binding];
    _binding = nil;
}

- (void)observeValueForKeyPath:(NSString *)keyPath
                      ofObject:(id)object
                        change:(NSDictionary *)change
                       context:(void *)context
{
    LabelBinding *binding = (__bridge LabelBinding *)context;
    _text = [[binding.download valueForKeyPath:binding.keyPath] description];
}
@end
