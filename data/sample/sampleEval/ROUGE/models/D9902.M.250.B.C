Seeking to clean up the country's worst air, Port Averil retired its 210 diesel buses in favor of 54 trams and 40 battery minibuses.
National funds, city bonds and a port charge paid the 1.13 billion crown bill, which was 310 million above the estimate.
Many residents felt they paid in other ways.
Traders endured more than two years of trenches, lost customers and 600 parking spaces, and responded with a petition, a mock funeral and a lawsuit.
Drivers and mechanics went on strike until compulsory layoffs were ruled out.
About 35,000 people in hill neighborhoods must now transfer to get downtown, and their transit use has declined, prompting a promise to restore two routes.
The first winter brought iced wires, collisions with cars, squealing wheels and 63 injured cyclists, although rubber track fillers later cut such injuries by over half.
For most passengers, travel improved.
A journey that took 41 minutes now takes 24, wheelchair users board unaided, and 93 percent of trams arrive on schedule.
Ridership is up by nearly a third, partly from former motorists.
Streets are quieter, soot is down more than 40 percent, and children's emergency asthma visits in Saltmarket fell 17 percent, though researchers want more data and ships still pollute.
Shoppers have returned to Chandler Street, but rents are higher and cafes and chains have displaced older stores.
Nearly two-thirds of residents now consider the change to have been worthwhile.
