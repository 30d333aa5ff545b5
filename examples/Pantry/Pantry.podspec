Pod::Spec.new do |s|
  s.name         = 'Pantry'
  s.version      = '1.0.0'
  s.summary      = 'A small cache that drops its oldest item. It has three bugs, for the course to find.'
  s.license      = 'MIT'
  s.requires_arc = true
  s.source_files = 'Pantry/*.{h,m}'

  s.test_spec 'Tests' do |tests|
    tests.source_files = 'PantryTests/*.m'
  end
end
